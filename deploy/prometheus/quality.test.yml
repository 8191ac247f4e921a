# promtool test rules deploy/prometheus/quality.test.yml
rule_files: [quality.rules.yml]
evaluation_interval: 5m

tests:
  - name: a rate surely above the target fires once for two replicas, and clears when it falls
    interval: 5m
    input_series:
      - series: verifier_quality_false_positive_target{instance="a"}
        values: 0.1x24
      - series: verifier_quality_false_positive_target{instance="b"}
        values: 0.1x24
      - series: verifier_quality_false_positive_rate{instance="a",kind="image",scope="in_force",bound="low"}
        values: 0.25x11 0.04x12
      - series: verifier_quality_false_positive_rate{instance="b",kind="image",scope="in_force",bound="low"}
        values: 0.25x11 0.04x12
      - series: verifier_quality_false_positive_rate{instance="a",kind="image",scope="all",bound="low"}
        values: 0.25x24
      - series: verifier_quality_false_positive_rate{instance="a",kind="video",scope="in_force",bound="low"}
        values: 0.09x24
    alert_rule_test:
      - {eval_time: 10m, alertname: FalsePositiveRateAboveTarget}
      - eval_time: 20m
        alertname: FalsePositiveRateAboveTarget
        exp_alerts:
          - exp_labels: {severity: critical, kind: image}
            exp_annotations:
              summary: At least 25% of passed image pairs are wrong
              description: After new weights, run `verifier versions rollback`. Otherwise `verifier report` names the rules and sources.
      - {eval_time: 65m, alertname: FalsePositiveRateAboveTarget}
      - {eval_time: 2h, alertname: QualityNotMeasured}

  - name: an estimate above the target warns, but not on few audits or beside the sure alert
    interval: 5m
    input_series:
      - series: verifier_quality_false_positive_target
        values: 0.1x90
      - series: verifier_quality_false_positive_rate{kind="image",scope="in_force",bound="estimate"}
        values: 0.13x90
      - series: verifier_quality_false_positive_rate{kind="image",scope="in_force",bound="low"}
        values: 0.08x90
      - series: verifier_quality_audits{kind="image",scope="in_force",outcome="PASSED"}
        values: 150x90
      - series: verifier_quality_false_positive_rate{kind="video",scope="in_force",bound="estimate"}
        values: 0.2x90
      - series: verifier_quality_audits{kind="video",scope="in_force",outcome="PASSED"}
        values: 5x90
      - series: verifier_quality_false_positive_rate{kind="blog",scope="in_force",bound="estimate"}
        values: 0.4x90
      - series: verifier_quality_false_positive_rate{kind="blog",scope="in_force",bound="low"}
        values: 0.3x90
      - series: verifier_quality_audits{kind="blog",scope="in_force",outcome="PASSED"}
        values: 150x90
    alert_rule_test:
      - eval_time: 7h
        alertname: FalsePositiveRateProbablyAboveTarget
        exp_alerts:
          - exp_labels: {severity: warning, kind: image}
            exp_annotations:
              summary: About 13% of passed image pairs are wrong
              description: More audits will tell. `verifier fit --max-fp` picks stricter thresholds.

  - name: audits that stop outlast a weekend, and one audit clears the alert
    interval: 5m
    input_series:
      - series: verifier_quality_last_audit_timestamp_seconds
        values: 60x1000 300000x50
      - series: verifier_quality_decisions{kind="image",period="recent"}
        values: 40x1050
    alert_rule_test:
      - {eval_time: 66h, alertname: AuditsStopped}
      - eval_time: 80h
        alertname: AuditsStopped
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Decisions are being made, but none has been audited for three days
              description: The rates say nothing of recent decisions. Ask an editor to open /audit in the console.
      - {eval_time: 85h, alertname: AuditsStopped}

  - name: an idle store needs no audits
    interval: 5m
    input_series:
      - series: verifier_quality_last_audit_timestamp_seconds
        values: 0x1000
      - series: verifier_quality_decisions{kind="image",period="recent"}
        values: 0x1000
    alert_rule_test:
      - {eval_time: 80h, alertname: AuditsStopped}

  - name: missing gauges are not taken for good news
    interval: 5m
    input_series:
      - series: verifier_quality_false_positive_target
        values: 0.1x3 stale
    alert_rule_test:
      - eval_time: 1h
        alertname: QualityNotMeasured
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The quality gauges are missing, so no other quality alert can fire
              description: Check that Prometheus scrapes the console, and that the console reaches the store.

  - name: shifts fire for photos, but not for a few videos or for steady articles
    interval: 5m
    input_series:
      - {series: 'verifier_quality_decisions{kind="image",period="recent"}', values: 600x24}
      - {series: 'verifier_quality_decisions{kind="image",period="baseline"}', values: 9000x24}
      - {series: 'verifier_quality_pass_rate{kind="image",period="recent"}', values: 0.25x24}
      - {series: 'verifier_quality_pass_rate{kind="image",period="baseline"}', values: 0.5x24}
      - {series: 'verifier_quality_score_shift{kind="image"}', values: 0.3x24}
      - {series: 'verifier_quality_decisions{kind="video",period="recent"}', values: 20x24}
      - {series: 'verifier_quality_decisions{kind="video",period="baseline"}', values: 9000x24}
      - {series: 'verifier_quality_pass_rate{kind="video",period="recent"}', values: 0.9x24}
      - {series: 'verifier_quality_pass_rate{kind="video",period="baseline"}', values: 0.5x24}
      - {series: 'verifier_quality_score_shift{kind="video"}', values: 0.4x24}
      - {series: 'verifier_quality_decisions{kind="article",period="recent"}', values: 600x24}
      - {series: 'verifier_quality_decisions{kind="article",period="baseline"}', values: 9000x24}
      - {series: 'verifier_quality_pass_rate{kind="article",period="recent"}', values: 0.45x24}
      - {series: 'verifier_quality_pass_rate{kind="article",period="baseline"}', values: 0.5x24}
      - {series: 'verifier_quality_score_shift{kind="article"}', values: 0.06x24}
    alert_rule_test:
      - {eval_time: 30m, alertname: PassRateShifted}
      - eval_time: 90m
        alertname: PassRateShifted
        exp_alerts:
          - exp_labels: {severity: warning, kind: image}
            exp_annotations:
              summary: The last day's pass rate for image pairs has moved by 25%
              description: Look for new weights, a new source or a feed that changed. Audits will tell whether it is for the worse.
      - eval_time: 90m
        alertname: ScoreDistributionShifted
        exp_alerts:
          - exp_labels: {severity: warning, kind: image}
            exp_annotations:
              summary: The last day's scores for image pairs are unlike those before
              description: Compare them on /quality in the console. A feed that has lost its dates or its text does this.

  - name: a feed that fails for an hour is dead, and one that recovers is not
    interval: 5m
    input_series:
      - series: verifier_feed_failures{feed="feed 1 (a.example)",id="1"}
        values: 1+1x20
      - series: verifier_feed_failures{feed="feed 2 (b.example)",id="2"}
        values: 1x5 0x14
    alert_rule_test:
      - eval_time: 70m
        alertname: FeedIsDead
        exp_alerts:
          - exp_labels: {feed: feed 1 (a.example), severity: warning}
            exp_annotations:
              summary: feed 1 (a.example) has failed for an hour
              description: The console's Feeds page gives the cause.
