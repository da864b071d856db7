package jobstats.insight.assessment;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import jobstats.core.fault.Failure;

/** Works on batches of items side by side, and passes the results on in order. */
final class OrderedBatches<I, R> implements AutoCloseable {
  private final int size;
  private final int threads;
  private final Function<List<I>, R> work;
  private final Consumer<R> sink;
  private final ExecutorService pool;
  private final Deque<CompletableFuture<R>> underWay = new ArrayDeque<>();
  private final List<I> batch = new ArrayList<>();

  OrderedBatches(int size, int threads, Function<List<I>, R> work, Consumer<R> sink) {
    this.size = size;
    this.threads = threads;
    this.work = work;
    this.sink = sink;
    this.pool = Executors.newFixedThreadPool(threads, Thread.ofPlatform().daemon().factory());
  }

  void add(I item) {
    batch.add(item);
    if (batch.size() == size) {
      start(2 * threads);
    }
  }

  void finish() {
    start(0);
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }

  /** Starts the batch, and passes on the oldest ones until at most {@code left} are under way. */
  private void start(int left) {
    List<I> items = List.copyOf(batch);
    batch.clear();
    underWay.add(CompletableFuture.supplyAsync(() -> work.apply(items), pool));
    try {
      while (underWay.size() > left) {
        sink.accept(underWay.removeFirst().join());
      }
    } catch (CompletionException e) {
      throw e.getCause() instanceof Failure failure ? failure : e;
    }
  }
}
