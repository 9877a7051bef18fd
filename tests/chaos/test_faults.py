from tests.chaos.trial import LEAST_JOBS, run_trial


def test_every_accepted_job_ends_once_with_the_librarys_result_through_every_fault(tmp_path):
    # The trial makes the assertions. A short lease keeps it quick; `make chaos` times the real one.
    assert run_trial(tmp_path, LEAST_JOBS, lease=2) > 0
