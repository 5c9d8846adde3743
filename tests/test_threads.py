import threading

from fastsum.threads import Ahead, in_order, sharing_threads


def thread_of(_):
    return threading.current_thread()


def test_stages_on_other_threads_take_turns_on_the_shared_ones():
    with sharing_threads(1):
        early = list(Ahead(in_order(thread_of, range(20), 4), 3))
        late = list(in_order(thread_of, range(20), 4))
    assert len({*early, *late}) == 1
    assert not {*in_order(thread_of, range(5), 1)} & {*late}


def test_work_within_work_does_not_wait_for_its_own_thread():
    with sharing_threads(1):
        assert list(in_order(lambda size: sum(in_order(abs, range(size), 2)), [3, 4], 1)) == [3, 6]


def test_a_stage_that_is_left_drops_only_its_own_work():
    begun, release = [], threading.Event()
    with sharing_threads(1):
        left = in_order(lambda number: begun.append(number) or (number and release.wait()), range(9), 1, ahead=5)
        next(left)
        left.close()
        release.set()
        assert list(in_order(abs, [-1], 1)) == [1]
    assert begun in ([0], [0, 1])
