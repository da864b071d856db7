package jobstats.energy.carbon;

import java.nio.file.Path;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import jobstats.core.config.Home;
import jobstats.core.config.Setting;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;

/**
 * The British API behind a cache. A day here is the half hours that end in it, as the API selects
 * them, so that no call crosses New Year.
 */
final class BritishGrid implements Grid {
  private static final long HALF_HOUR = 1800;
  private static final long DAY = 86_400;
  private static final int MAX_DAYS = 13;
  private static final long PAUSE_AFTER_FAULT = 300;
  private static final long FIRST_DAY = LocalDate.of(2017, 9, 1).toEpochDay();

  private final BritishApi api;
  private final DayCache cache;
  private final Log log;
  private final InstantSource clock;
  private final IntensitySeries timeline = new IntensitySeries();
  private final Map<Long, Long> expiry = new HashMap<>();
  private long pausedUntil;

  private BritishGrid(BritishApi api, DayCache cache, Log log, InstantSource clock) {
    this.api = api;
    this.cache = cache;
    this.log = log;
    this.clock = clock;
  }

  static BritishGrid of(Setting uk, Log log, InstantSource clock) {
    BritishApi api = BritishApi.of(uk);
    Path root =
        uk.get("cache_dir")
            .optionalFile()
            .orElseGet(() -> Home.directory().resolve(".cache/jobstats/carbon"));
    String key =
        (api.url().getRawAuthority()
                + api.url().getRawPath()
                + "/"
                + (api.place().isEmpty() ? "gb" : api.place()))
            .replaceAll("[^\\w.]", "-");
    return new BritishGrid(api, new DayCache(root.resolve(key), log), log, clock);
  }

  @Override
  public synchronized List<Period> periods(long start, long end) {
    long now = clock.instant().getEpochSecond();
    long last = Math.min(end + HALF_HOUR - 1, now + 2 * DAY) / DAY;
    for (long day = Math.max(FIRST_DAY, (start + HALF_HOUR) / DAY); day <= last; day++) {
      if (!isFresh(day, now) && now >= pausedUntil) {
        long first = day;
        while (day < last
            && day - first + 1 < MAX_DAYS
            && LocalDate.ofEpochDay(day + 1).getDayOfYear() > 1
            && !isFresh(day + 1, now)) {
          day++;
        }
        fetch(first, day, now);
      }
    }
    return timeline.within(start, end);
  }

  private boolean isFresh(long day, long now) {
    if (!expiry.containsKey(day)) {
      expiry.put(day, 0L);
      cache.read(day).ifPresent(content -> keep(day, content));
    }
    return now < expiry.getOrDefault(day, 0L);
  }

  private void fetch(long first, long last, long now) {
    try {
      List<Period> periods = api.ending(first * DAY, (last + 1) * DAY - HALF_HOUR);
      LongStream.rangeClosed(first, last)
          .forEach(
              day -> {
                DayCache.Day content =
                    new DayCache.Day(
                        now, periods.stream().filter(period -> period.end() / DAY == day).toList());
                keep(day, content);
                if (!content.periods().isEmpty()) {
                  cache.write(day, content);
                }
              });
    } catch (Failure e) {
      pausedUntil = now + PAUSE_AFTER_FAULT;
      log.warn(Failure.reason(e));
    }
  }

  /** A day's figures are revised until the next has passed, and a gap may yet be filled. */
  private void keep(long day, DayCache.Day content) {
    content.periods().forEach(timeline::put);
    boolean settled =
        content.fetched() >= (day + 2) * DAY && content.periods().size() == DAY / HALF_HOUR;
    expiry.put(day, settled ? Long.MAX_VALUE : content.fetched() + HALF_HOUR);
  }

  @Override
  public List<Period> forecast(long start, long end) {
    return IntensitySeries.of(api.forecast(start)).within(start, end);
  }

  @Override
  public Grid offline() {
    BritishGrid grid = new BritishGrid(api, cache, log, clock);
    grid.pausedUntil = Long.MAX_VALUE;
    return grid;
  }

  @Override
  public String name() {
    return "the Carbon Intensity API (NESO, CC BY 4.0)";
  }
}
