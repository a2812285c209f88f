"""What front ends and games share: `controls` for taps, `drawing` for boards, and `scenes` for what surrounds them."""
