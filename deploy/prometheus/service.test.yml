rule_files: [service.rules.yml]
evaluation_interval: 1m

tests:
  - name: a healthy service raises nothing, even with a spare worker starting
    interval: 1m
    input_series:
      - {series: 'up{job="verifier-worker", instance="a"}', values: 1x60}
      - {series: 'verifier_ready{instance="a"}', values: 1x60}
      - {series: 'verifier_ready{instance="b"}', values: 0x60}
      - {series: 'verifier_stalled{instance="a"}', values: 0x60}
      - {series: 'verifier_consumer_lag{instance="a", topic="in", partition="0"}', values: 600x60}
      - {series: 'verifier_consumer_lag{instance="b", topic="in", partition="0"}', values: 600x60}
      - {series: 'verifier_delay_seconds_bucket{le="1"}', values: 0+100x60}
      - {series: 'verifier_delay_seconds_bucket{le="+Inf"}', values: 0+100x60}
      - {series: verifier_relay_backlog, values: 40x60}
      - {series: verifier_published_total, values: 0+500x60}
      - {series: 'verifier_dead_letters_total{topic="in"}', values: 3x60}
      - {series: verifier_write_lock_seconds_total, values: 0+6x60}
      - {series: 'verifier_chain_info{instance="a", version="v1"}', values: 1x60}
      - {series: 'verifier_chain_info{instance="b", version="v1"}', values: 1x60}
    promql_expr_test:
      - {expr: "count_over_time(ALERTS[1h])", eval_time: 60m, exp_samples: []}

  - name: the only worker stalls, and then goes silent
    interval: 1m
    input_series:
      - {series: 'verifier_ready{instance="a"}', values: 1x4 0x10}
      - {series: 'verifier_stalled{instance="a"}', values: 0x4 1x10}
      - {series: 'up{job="verifier-worker", instance="a"}', values: 1x15 0x10}
    alert_rule_test:
      - {alertname: VerifierNoWorker, eval_time: 8m, exp_alerts: []}
      - alertname: VerifierNoWorker
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No worker is ready, so nothing is being judged.
              description: A worker's /readyz and its log say what it is waiting for.
      - alertname: VerifierWorkerStalled
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: a has stopped making progress.
              description: Restart it. Its batch will be read again.
      - alertname: VerifierTargetDown
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, job: verifier-worker}
            exp_annotations: {summary: a does not answer scrapes.}

  - name: more comes in than the database can take
    interval: 1m
    input_series:
      - {series: 'verifier_consumer_lag{instance="a", topic="in", partition="0"}', values: 900x40}
      - {series: 'verifier_consumer_lag{instance="b", topic="in", partition="0"}', values: 900x40}
      - {series: 'verifier_consumer_lag{instance="a", topic="in", partition="1"}', values: 600x40}
      - {series: 'verifier_delay_seconds_bucket{le="60"}', values: 0+10x40}
      - {series: 'verifier_delay_seconds_bucket{le="300"}', values: 0+100x40}
      - {series: 'verifier_delay_seconds_bucket{le="+Inf"}', values: 0+100x40}
      - {series: 'verifier_write_lock_seconds_total{instance="a"}', values: 0+25x40}
      - {series: 'verifier_write_lock_seconds_total{instance="b"}', values: 0+25x40}
    alert_rule_test:
      - alertname: VerifierFallingBehind
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, topic: in}
            exp_annotations:
              summary: 1500 messages are waiting on in.
              description: Add workers, unless the write lock is busy too.
      - alertname: VerifierSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The slowest messages wait more than a minute for their decisions.
      - alertname: VerifierWriteLockBusy
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The write lock is held most of the time, so more workers will not help.

  - name: the relay stops publishing
    interval: 1m
    input_series:
      - {series: verifier_relay_backlog, values: 0+2000x30}
      - {series: verifier_published_total, values: 700x30}
    alert_rule_test:
      - alertname: VerifierRelayStuck
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Decisions are stored but not published, retractions among them.
              description: See the log of the worker whose verifier_relay_leader is 1.
      - alertname: VerifierRelayBehind
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: The relay is 50000 log entries behind.}

  - name: passing over an unpublished backfill is not being stuck
    interval: 1m
    input_series:
      - {series: verifier_relay_backlog, values: 9000-300x20}
      - {series: verifier_published_total, values: 700x20}
    alert_rule_test:
      - {alertname: VerifierRelayStuck, eval_time: 15m, exp_alerts: []}

  - name: one dead letter is reported for half an hour
    interval: 1m
    input_series:
      - {series: 'verifier_dead_letters_total{topic="in"}', values: 0x5 1x60}
    alert_rule_test:
      - alertname: VerifierDeadLetters
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, topic: in}
            exp_annotations:
              summary: Messages on in were refused.
              description: "`verifier dead-letters list` gives the causes."
      - {alertname: VerifierDeadLetters, eval_time: 40m, exp_alerts: []}

  - name: a rollout is left half done
    interval: 1m
    input_series:
      - {series: 'verifier_chain_info{instance="a", version="v1"}', values: 1x40}
      - {series: 'verifier_chain_info{instance="b", version="v2"}', values: 1x40}
    alert_rule_test:
      - {alertname: VerifierChainsDiffer, eval_time: 10m, exp_alerts: []}
      - alertname: VerifierChainsDiffer
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Workers judge with different weights, rules or models.
              description: Finish the rollout, or remove a weights file that only some workers have.
