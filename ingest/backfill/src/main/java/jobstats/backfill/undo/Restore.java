package jobstats.backfill.undo;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import jobstats.core.config.StoreConfig;
import jobstats.core.fault.Log;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.store.JobTable;
import jobstats.core.store.Outcome;
import jobstats.core.store.SqlWriter;
import jobstats.core.store.Store;
import jobstats.core.store.Write;

/** Puts back the old values of an undo file, in the rows that still hold the new ones. */
public final class Restore {
  private final JobTable table;
  private final Store store;
  private final StoreConfig config;
  private final boolean dryRun;
  private final Log log;
  private long restored;
  private long kept;
  private long failed;

  public Restore(JobTable table, Store store, StoreConfig config, boolean dryRun, Log log) {
    this.table = table;
    this.store = store;
    this.config = config;
    this.dryRun = dryRun;
    this.log = log;
  }

  /** Whether nothing failed. A file with a bad line changes nothing. */
  public boolean from(Path file, PrintStream out) {
    UndoReader reader = new UndoReader(file);
    if (reader.read(_ -> {})) {
      log.warn(file + " ends in the middle of a line, which is skipped");
    }
    reader.read(
        batch ->
            batch.stream()
                .collect(Collectors.groupingBy(Replacement::cluster))
                .forEach(this::restore));
    out.printf(
        "%s restored, %s kept, %s failed%s%n", restored, kept, failed, dryRun ? " (dry run)" : "");
    return failed == 0;
  }

  private void restore(String cluster, List<Replacement> batch) {
    List<Row> rows =
        table.attempts(cluster, batch.stream().map(Replacement::rawId).distinct().toList()).stream()
            .filter(row -> !row.job().running())
            .toList();
    Iterator<Optional<Js1>> stored = store.stored(rows).iterator();
    List<Write> summaries = new ArrayList<>();
    List<SqlWriter.Change> texts = new ArrayList<>();
    for (Row row : rows) {
      String current = stored.next().map(Js1::toString).orElse("");
      batch.stream()
          .filter(line -> line.isOf(row) && line.fresh().equals(current))
          .findFirst()
          .ifPresent(
              line -> {
                Optional<Js1> summary = Js1.in(line.old());
                if (summary.isPresent()) {
                  summaries.add(new Write(row, summary.get()));
                } else if (config.throughSql() && row.comment().equals(current)) {
                  texts.add(new SqlWriter.Change(row, line.old()));
                }
              });
    }
    kept += batch.size() - summaries.size() - texts.size();
    if (dryRun) {
      restored += summaries.size() + texts.size();
      return;
    }
    if (!summaries.isEmpty()) {
      store.write(summaries).forEach(this::count);
    }
    if (!texts.isEmpty()) {
      new SqlWriter(table.database()).change(texts).forEach(this::count);
    }
  }

  private void count(Outcome outcome) {
    switch (outcome) {
      case Outcome.Stored _ -> restored++;
      case Outcome.Overtaken _ -> kept++;
      case Outcome.Refused(String reason) -> fail(reason);
      case Outcome.RetryLater(String reason) -> fail(reason);
    }
  }

  private void fail(String reason) {
    failed++;
    log.warn("a job is not restored: " + reason);
  }
}
