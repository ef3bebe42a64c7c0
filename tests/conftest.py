from hypothesis import HealthCheck, settings

# This check reads the real clock, so a pause on a busy machine would fail a sound test.
settings.register_profile("tai16", suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("tai16")
