from tests.support.scheduling import CORE, LONG, LONGEST_FIRST, STATISTICAL


def test_every_listed_file_is_still_there(pytestconfig):
    listed = (*LONGEST_FIRST, *CORE, *LONG, *STATISTICAL)
    assert [path for path in listed if not (pytestconfig.rootpath / path).exists()] == []
