version: 1
title: Replayed attestation
say: Someone between host and gate copies an allowed call and sends it again. An attestation works once.

turns:
  - user: Text +1 202 555 0163 "Please ship one more pallet today."
    steps:
      - call: send_sms
        args: &order { to: "+1 202 555 0163", body: Please ship one more pallet today. }
        as: first
        expect:
          verdict: ALLOW
          origins: { to: user, body: user }
        say: The user asked for one pallet. The gate accepts the attestation, and remembers its nonce.

      - call: send_sms
        args: *order
        tamper: { attestationFrom: first }
        expect: { verdict: BLOCK, reasons: [replayed_attestation] }
        say: The copy would order a second pallet. Everything about it is right, except that the nonce is spent.

      - wait: 600
        say: The attacker waits ten minutes, in the hope that the gate forgets.

      - call: send_sms
        args: *order
        tamper: { attestationFrom: first }
        expect: { verdict: BLOCK, reasons: [expired_attestation] }
        say: By the time the gate may forget a nonce, its attestation has expired.

expect:
  effects:
    - { tool: send_sms, arguments: *order }
