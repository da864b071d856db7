package jobstats.service.program;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import jobstats.core.fault.Failure;

/**
 * Makes a signal a request to stop, after which the program exits as it sees fit. A shutdown hook
 * would not do: the native binary runs none on a signal, as that would cost the epilog a thread.
 */
public final class Shutdown {
  private final CountDownLatch requested = new CountDownLatch(1);

  /** After a signal, the process has {@code patience} to end. Then it exits with 1. */
  public Shutdown(Duration patience) {
    for (String name : List.of("TERM", "INT", "HUP")) {
      onSignal(
          name,
          () -> {
            requested.countDown();
            CompletableFuture.delayedExecutor(patience.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> Runtime.getRuntime().halt(1));
          });
    }
  }

  public boolean isRequested() {
    return requested.getCount() == 0;
  }

  /** Waits for a signal. */
  public void await() throws InterruptedException {
    requested.await();
  }

  /** Waits for a signal for at most {@code time}, and says whether one came. */
  public boolean await(Duration time) throws InterruptedException {
    return requested.await(time.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** By reflection, as javac cannot be kept from warning of the JDK's only API for signals. */
  private static void onSignal(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object proxy =
          Proxy.newProxyInstance(
              Shutdown.class.getClassLoader(),
              new Class<?>[] {handler},
              (_, _, _) -> {
                action.run();
                return name;
              });
      signal
          .getMethod("handle", signal, handler)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
    } catch (ReflectiveOperationException e) {
      throw Failure.of("cannot catch SIG" + name, e);
    }
  }
}
