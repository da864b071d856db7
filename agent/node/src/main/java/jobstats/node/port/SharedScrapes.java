package jobstats.node.port;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import jobstats.node.collect.Exposition;
import org.jspecify.annotations.Nullable;

/**
 * One scrape at a time, which serves all requests that waited for it. The JDK's server takes half a
 * request for a whole one once its client has left, so hundreds can come at once.
 */
final class SharedScrapes {
  interface Scraper {
    void scrape(Exposition series) throws InterruptedException;
  }

  private final Scraper scraper;
  private final Lock turn = new ReentrantLock(true);

  /** The scrapes that have not begun, so that nobody gets series from before their request. */
  private final Map<Set<Exposition.Part>, AtomicReference<@Nullable Exposition>> next =
      new ConcurrentHashMap<>();

  SharedScrapes(Scraper scraper) {
    this.scraper = scraper;
  }

  Exposition of(Set<Exposition.Part> parts) throws InterruptedException {
    AtomicReference<@Nullable Exposition> shared =
        next.computeIfAbsent(parts, _ -> new AtomicReference<>());
    turn.lockInterruptibly();
    try {
      Exposition series = shared.get();
      if (series == null) {
        next.remove(parts, shared);
        // A scrape's own garbage is the peak of the process, so it is not to lie on top of older.
        System.gc();
        series = new Exposition(parts);
        scraper.scrape(series);
        shared.set(series);
      }
      return series;
    } finally {
      turn.unlock();
    }
  }
}
