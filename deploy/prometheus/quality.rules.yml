# Alerts on the gauges of the console's /metrics. Replicas agree, hence the max.
groups:
  - name: verifier-quality
    rules:
      - alert: FalsePositiveRateAboveTarget
        # The whole 95% interval is above the target, so this is not chance.
        expr: |
          max by (kind) (verifier_quality_false_positive_rate{scope="in_force", bound="low"})
            > on () group_left max(verifier_quality_false_positive_target)
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: "At least {{ $value | humanizePercentage }} of passed {{ $labels.kind }} pairs are wrong"
          description: "After new weights, run `verifier versions rollback`. Otherwise `verifier report` names the rules and sources."

      - alert: FalsePositiveRateProbablyAboveTarget
        expr: |
          (
            max by (kind) (verifier_quality_false_positive_rate{scope="in_force", bound="estimate"})
              > on () group_left max(verifier_quality_false_positive_target)
          )
          and max by (kind) (verifier_quality_audits{scope="in_force", outcome="PASSED"}) >= 100
          unless (
            max by (kind) (verifier_quality_false_positive_rate{scope="in_force", bound="low"})
              > on () group_left max(verifier_quality_false_positive_target)
          )
        for: 6h
        labels:
          severity: warning
        annotations:
          summary: "About {{ $value | humanizePercentage }} of passed {{ $labels.kind }} pairs are wrong"
          description: "More audits will tell. `verifier fit --max-fp` picks stricter thresholds."

      - alert: AuditsStopped
        # Three days lets a weekend pass.
        expr: |
          time() - max(verifier_quality_last_audit_timestamp_seconds) > 3 * 86400
          and max(verifier_quality_decisions{period="recent"}) > 0
        for: 6h
        labels:
          severity: warning
        annotations:
          summary: "Decisions are being made, but none has been audited for three days"
          description: "The rates say nothing of recent decisions. Ask an editor to open /audit in the console."

      - alert: QualityNotMeasured
        expr: absent(verifier_quality_false_positive_target)
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "The quality gauges are missing, so no other quality alert can fire"
          description: "Check that Prometheus scrapes the console, and that the console reaches the store."

      # One big story can also move these two, so they warn and do not page.
      - alert: PassRateShifted
        expr: |
          abs(
            max by (kind) (verifier_quality_pass_rate{period="recent"})
              - max by (kind) (verifier_quality_pass_rate{period="baseline"})
          ) > 0.15
          and min by (kind) (verifier_quality_decisions) >= 500
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "The last day's pass rate for {{ $labels.kind }} pairs has moved by {{ $value | humanizePercentage }}"
          description: "Look for new weights, a new source or a feed that changed. Audits will tell whether it is for the worse."

      - alert: ScoreDistributionShifted
        expr: |
          max by (kind) (verifier_quality_score_shift) > 0.2
          and min by (kind) (verifier_quality_decisions) >= 500
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "The last day's scores for {{ $labels.kind }} pairs are unlike those before"
          description: "Compare them on /quality in the console. A feed that has lost its dates or its text does this."

  - name: verifier-feeds
    rules:
      - alert: FeedIsDead
        expr: max by (feed) (verifier_feed_failures) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.feed }} has failed for an hour"
          description: "The console's Feeds page gives the cause."
