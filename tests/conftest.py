from hypothesis import settings

settings.register_profile("tests", derandomize=True, deadline=None, database=None)
settings.register_profile("nightly", derandomize=False, deadline=None, database=None, print_blob=True)
settings.load_profile("tests")
