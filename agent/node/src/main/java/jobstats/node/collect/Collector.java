package jobstats.node.collect;

/** One source of series. Both methods are called on one thread, which is the collector's own. */
public interface Collector {
  /** About once a second. */
  void sample(long nowMillis);

  /** At a scrape. */
  void write(Exposition out, long nowMillis);
}
