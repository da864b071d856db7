package jobstats.cli.list;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import jobstats.cli.command.Site;
import jobstats.core.job.JobDetails;
import jobstats.core.job.Row;
import jobstats.core.job.SlurmAmount;
import jobstats.core.js1.Js1;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.Sacct;
import jobstats.core.slurm.SacctRow;
import jobstats.core.sql.Database;
import jobstats.core.sql.SingleConnection;
import jobstats.core.store.ExternalTables;

/** Turns the rows of one sacct call into jobs with their stored summaries, a few at a time. */
final class JobStream {
  private static final int BATCH = 500;

  /** Decoding takes longer than sacct takes to print, but a login node has other users too. */
  private static final int DECODERS = Math.min(4, Runtime.getRuntime().availableProcessors());

  private static final List<Field> DETAILS =
      List.of(Field.TRES, Field.USER, Field.ACCOUNT, Field.NAME, Field.PARTITION, Field.TIME_LIMIT);

  private final Instant now;
  private final Optional<ExternalTables> external;
  private final Bills bills;
  private final Consumer<Listed> sink;
  private final List<Started> batch = new ArrayList<>();
  private final ExecutorService decoders =
      Executors.newFixedThreadPool(DECODERS, Thread.ofPlatform().daemon().factory());
  private final Deque<CompletableFuture<List<Listed>>> decoding = new ArrayDeque<>();
  private boolean takesSteps;

  private record Started(JobDetails details, Optional<Js1> comment) {
    boolean needsLookUp() {
      return comment.isEmpty() && !details.job().running();
    }
  }

  private JobStream(
      Instant now, Optional<ExternalTables> external, Bills bills, Consumer<Listed> sink) {
    this.bills = bills;
    this.now = now;
    this.external = external;
    this.sink = sink;
  }

  /** Gives {@code sink} each selected job that has started, in sacct's order. */
  static void read(Site site, List<String> selection, Consumer<Listed> sink) {
    List<Field> fields = new ArrayList<>(Sacct.BRIEF);
    fields.addAll(DETAILS);
    if (!selection.contains("-X")) {
      fields.addAll(List.of(Field.CPU_TIME, Field.MAX_RSS));
    }
    Optional<Database> database =
        site.config().store().external().map(config -> new SingleConnection(config.reader()));
    try {
      JobStream stream =
          new JobStream(
              site.clock().instant(), database.map(ExternalTables::new), new Bills(site), sink);
      site.sacct().stream(selection, fields, stream::accept);
      stream.flush();
      stream.deliver(0);
      stream.decoders.shutdown();
    } finally {
      database.ifPresent(Database::close);
    }
  }

  private void accept(SacctRow row) {
    if (row.get(Field.JOB_ID).indexOf('.') >= 0) {
      addStep(row);
      return;
    }
    if (batch.size() >= BATCH) {
      flush();
    }
    takesSteps = row.hasStarted();
    if (takesSteps) {
      JobDetails details = row.details(now, false);
      batch.add(
          new Started(
              details,
              details.job().running() ? Optional.empty() : Js1.in(row.get(Field.COMMENT))));
    }
  }

  /** A job's steps follow its own row, and only they have a peak of memory. */
  private void addStep(SacctRow step) {
    OptionalDouble peak = SlurmAmount.bytes(step.get(Field.MAX_RSS), 1);
    if (takesSteps && peak.orElse(0) > batch.getLast().details().maxRss().orElse(0)) {
      Started job = batch.removeLast();
      batch.add(
          new Started(
              job.details().withSlurmUsage(job.details().cpuSeconds(), peak), job.comment()));
    }
  }

  private void flush() {
    Iterator<Optional<Js1>> found = external.map(this::lookUp).orElse(List.of()).iterator();
    List<Started> jobs = new ArrayList<>();
    for (Started job : batch) {
      jobs.add(
          external.isPresent() && job.needsLookUp()
              ? new Started(job.details(), found.next())
              : job);
    }
    batch.clear();
    decoding.add(
        CompletableFuture.supplyAsync(
            () -> jobs.stream().map(job -> Listed.of(job.details(), job.comment(), bills)).toList(),
            decoders));
    deliver(2 * DECODERS);
  }

  /** Passes on the oldest batches, until at most {@code left} are under way. */
  private void deliver(int left) {
    while (decoding.size() > left) {
      decoding.removeFirst().join().forEach(sink);
    }
  }

  private List<Optional<Js1>> lookUp(ExternalTables tables) {
    List<Row> rows =
        batch.stream()
            .filter(Started::needsLookUp)
            .map(
                job ->
                    new Row(
                        job.details().job(), OptionalLong.empty(), job.details().state(), "", true))
            .toList();
    return rows.isEmpty() ? List.of() : tables.read(rows);
  }
}
