package jobstats.node.port;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Executor;

/**
 * A thread for each request, as the JDK's server reads a request on the thread that answers it.
 * When they run out, the oldest request is dropped, so clients that stall cannot keep a scrape out.
 */
final class RequestThreads implements Executor {
  private static final int STACK_BYTES = 512 << 10;

  private final int most;
  private final Set<Thread> running = new LinkedHashSet<>();

  RequestThreads(int most) {
    this.most = most;
  }

  @Override
  public synchronized void execute(Runnable request) {
    if (running.size() >= most) {
      Thread oldest = running.iterator().next();
      running.remove(oldest);
      // This closes the connection that it waits on.
      oldest.interrupt();
    }
    running.add(
        Thread.ofPlatform().name("http").daemon().stackSize(STACK_BYTES).start(() -> run(request)));
  }

  private void run(Runnable request) {
    try {
      request.run();
    } finally {
      synchronized (this) {
        running.remove(Thread.currentThread());
      }
    }
  }
}
