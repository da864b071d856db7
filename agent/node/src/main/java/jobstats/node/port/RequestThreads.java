package jobstats.node.port;

import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/**
 * A thread for each request, as the JDK's server reads a request on the thread that answers it.
 * When they run out, the oldest request is dropped, so clients that stall cannot keep a scrape out.
 */
final class RequestThreads implements Executor {
  private static final int STACK_BYTES = 512 << 10;

  private final int most;

  /**
   * No monitor guards it: in the native binary, an interrupted thread spins while it waits for one.
   */
  private final Queue<Thread> running = new ConcurrentLinkedQueue<>();

  RequestThreads(int most) {
    this.most = most;
  }

  /** Only the server's one dispatcher calls this. */
  @Override
  public void execute(Runnable request) {
    if (running.size() >= most) {
      // This closes the connection that the oldest waits on.
      Optional.ofNullable(running.poll()).ifPresent(Thread::interrupt);
    }
    Thread thread =
        Thread.ofPlatform()
            .name("http")
            .daemon()
            .stackSize(STACK_BYTES)
            .unstarted(() -> run(request));
    running.add(thread);
    thread.start();
  }

  private void run(Runnable request) {
    try {
      request.run();
    } finally {
      running.remove(Thread.currentThread());
    }
  }
}
