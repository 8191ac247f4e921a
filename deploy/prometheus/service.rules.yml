# Every worker reports the whole group's lag and backlog, so those are taken by max, not by sum.
groups:
  - name: verifier-service
    rules:
      - alert: VerifierNoWorker
        expr: absent(verifier_ready == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No worker is ready, so nothing is being judged.
          description: A worker's /readyz and its log say what it is waiting for.

      - alert: VerifierTargetDown
        expr: up{job=~"verifier-.+"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes."

      - alert: VerifierWorkerStalled
        expr: verifier_stalled == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has stopped making progress."
          description: Restart it. Its batch will be read again.

      - alert: VerifierFallingBehind
        expr: sum by (topic) (max by (topic, partition) (verifier_consumer_lag)) > 1000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} messages are waiting on {{ $labels.topic }}."
          description: Add workers, unless the write lock is busy too.

      - alert: VerifierSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(verifier_delay_seconds_bucket[5m]))) > 60
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The slowest messages wait more than a minute for their decisions.

      - alert: VerifierRelayStuck
        expr: >-
          max(verifier_relay_backlog) > 0 and sum(rate(verifier_published_total[5m])) == 0
          and max(delta(verifier_relay_backlog[5m])) >= 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Decisions are stored but not published, retractions among them.
          description: See the log of the worker whose verifier_relay_leader is 1.

      - alert: VerifierRelayBehind
        expr: max(verifier_relay_backlog) > 10000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The relay is {{ $value }} log entries behind.

      - alert: VerifierDeadLetters
        expr: sum by (topic) (increase(verifier_dead_letters_total[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Messages on {{ $labels.topic }} were refused.
          description: "`verifier dead-letters list` gives the causes."

      - alert: VerifierWriteLockBusy
        expr: sum(rate(verifier_write_lock_seconds_total[5m])) > 0.7
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The write lock is held most of the time, so more workers will not help.

      - alert: VerifierChainsDiffer
        expr: count(count by (version) (verifier_chain_info)) > 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Workers judge with different weights, rules or models.
          description: Finish the rollout, or remove a weights file that only some workers have.
