//! Polls a future again immediately when it wakes itself, as an HTTP/1.1 connection does for each
//! body. If Tokio handled that wake-up, it would also wake an idle thread that has nothing to do.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::SeqCst;
use std::task::{Context, Poll, Wake, Waker};

use futures::task::AtomicWaker;

/// After this many polls in a row, the future yields to other tasks.
const POLLS: usize = 3;

const IDLE: u8 = 0;
const POLLING: u8 = 1;
const WOKEN: u8 = 2;

#[derive(Default)]
struct Wakes {
    state: AtomicU8,
    task: AtomicWaker,
}

impl Wake for Wakes {
    fn wake(self: Arc<Self>) {
        if self.state.swap(WOKEN, SeqCst) == IDLE {
            self.task.wake();
        }
    }
}

pub fn repolled<T>(
    mut future: Pin<&mut (dyn Future<Output = T> + Send)>,
) -> impl Future<Output = T> {
    let wakes = Arc::new(Wakes::default());
    let waker = Waker::from(wakes.clone());
    poll_fn(move |context| {
        wakes.task.register(context.waker());
        for _ in 0..POLLS {
            wakes.state.swap(POLLING, SeqCst);
            let polled = future.as_mut().poll(&mut Context::from_waker(&waker));
            if polled.is_ready()
                || wakes.state.compare_exchange(POLLING, IDLE, SeqCst, SeqCst).is_ok()
            {
                return polled;
            }
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use super::*;

    /// Polls once, and returns whether the future finished and whether its task was woken.
    fn poll_once(future: impl Future + Send, afterwards: impl FnOnce()) -> (bool, bool) {
        let (task, future) = (Arc::new(Wakes::default()), pin!(future));
        let mut future = pin!(repolled(future));
        let waker = Waker::from(task.clone());
        let ended = future.as_mut().poll(&mut Context::from_waker(&waker)).is_ready();
        afterwards();
        (ended, task.state.load(SeqCst) == WOKEN)
    }

    fn waking_itself(mut times: usize) -> impl Future {
        poll_fn(move |context| {
            let Some(left) = times.checked_sub(1) else { return Poll::Ready(()) };
            times = left;
            context.waker().wake_by_ref();
            Poll::Pending
        })
    }

    #[test]
    fn a_future_that_wakes_itself_goes_on_at_once_but_not_for_ever() {
        assert_eq!(poll_once(waking_itself(POLLS - 1), || ()), (true, false));
        assert_eq!(poll_once(waking_itself(POLLS), || ()), (false, true));
    }

    #[test]
    fn only_a_later_wake_up_reaches_the_task() {
        assert_eq!(poll_once(std::future::pending::<()>(), || ()), (false, false));
        let (sender, receiver) = tokio::sync::oneshot::channel();
        assert_eq!(poll_once(receiver, || sender.send(()).unwrap()), (false, true));
    }
}
