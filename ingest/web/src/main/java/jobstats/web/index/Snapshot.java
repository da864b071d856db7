package jobstats.web.index;

import java.time.YearMonth;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListSet;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;

/**
 * A second copy of the index's attempts. Only the months that have changed are written again. The
 * manifest is written last, so a kill leaves the snapshot as it was before.
 */
final class Snapshot {
  static final String MANIFEST = "manifest.json";

  /** The pause before a save grows with its size, to spare the disk. */
  private static final long ROWS_PER_SECOND = 1000;

  private static final long LONGEST_PAUSE_SECONDS = 600;
  private static final long CHECK_SECONDS = 86_400;

  private final UsageStore store;
  private final MonthFiles files;
  private final Log log;
  private final Set<YearMonth> outdated = new ConcurrentSkipListSet<>();
  private Manifest manifest = Manifest.EMPTY;
  private int generation = -1;
  private long saved;
  private long checked;

  Snapshot(UsageStore store, MonthFiles files, Log log) {
    this.store = store;
    this.files = files;
    this.log = log;
  }

  /** Goes on from {@code found}, all of whose attempts the index has in this {@code opening}. */
  void resume(Manifest found, int opening) {
    manifest = found;
    generation = opening;
    checked = 0;
  }

  /** Notes the months in which attempts have changed. Only this method is thread-safe. */
  void outdate(Collection<YearMonth> months) {
    outdated.addAll(months);
  }

  void saveIfDue(long now) {
    long rows =
        outdated.stream()
            .map(manifest.months()::get)
            .filter(Objects::nonNull)
            .mapToLong(month -> month.contents().rows())
            .sum();
    long pause = outdated.isEmpty() ? Long.MAX_VALUE : rows / ROWS_PER_SECOND;
    if (Math.abs(now - saved) >= Math.min(pause, LONGEST_PAUSE_SECONDS)) {
      save(now);
    }
  }

  /** A fault is logged, as the index can go on without its snapshot. */
  void save(long now) {
    if (generation != store.generation()) {
      return;
    }
    saved = now;
    try {
      if (Math.abs(now - checked) >= CHECK_SECONDS) {
        findOutdated();
        checked = now;
      }
      write();
    } catch (Failure e) {
      log.warn("the snapshot of the usage index is not kept up to date: " + Failure.reason(e));
    }
  }

  private void findOutdated() {
    outdated.addAll(
        files.rowsInIndex().keySet().stream().filter(month -> !isSaved(month)).toList());
  }

  private boolean isSaved(YearMonth month) {
    return Optional.ofNullable(manifest.months().get(month))
        .filter(own -> own.contents().equals(files.inIndex(month)) && files.isIntact(own.file()))
        .isPresent();
  }

  private void write() {
    Map<YearMonth, Manifest.Month> months = new TreeMap<>(manifest.months());
    for (YearMonth month : outdated) {
      months.put(month, new Manifest.Month(files.write(month), files.inIndex(month)));
    }
    Manifest next = new Manifest(Migrations.FORMAT, store.coverages(), months);
    files.directory().writeJson(MANIFEST, next.json());
    manifest = next;
    outdated.clear();
    files.deleteAllBut(next.files());
  }
}
