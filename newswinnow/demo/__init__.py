"""The product at work on invented outlets: `press` says what they publish and when, `sites` serves that
on loopback, and `desk` sets up an installation that watches them."""
