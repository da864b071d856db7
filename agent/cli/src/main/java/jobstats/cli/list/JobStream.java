package jobstats.cli.list;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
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
final class JobStream<T> {
  private static final int BATCH = 100;

  /** Decoding takes longer than sacct takes to print, but a login node has other users too. */
  private static final int DECODERS = Math.min(4, Runtime.getRuntime().availableProcessors());

  private static final List<Field> DETAILS =
      List.of(Field.TRES, Field.USER, Field.ACCOUNT, Field.NAME, Field.PARTITION, Field.TIME_LIMIT);

  private final Instant now;
  private final Optional<ExternalTables> external;
  private final Bills bills;
  private final Function<Listed, T> prepare;
  private final BiConsumer<Listed, T> sink;
  private final List<Started> batch = new ArrayList<>();
  private final ExecutorService decoders =
      Executors.newFixedThreadPool(DECODERS, Thread.ofPlatform().daemon().factory());
  private final Deque<CompletableFuture<List<Decoded<T>>>> decoding = new ArrayDeque<>();
  private boolean takesSteps;

  private record Started(SacctRow row, OptionalDouble maxRss, Optional<Js1> comment) {}

  private record Decoded<T>(Listed job, T prepared) {}

  private JobStream(
      Site site,
      Optional<ExternalTables> external,
      Function<Listed, T> prepare,
      BiConsumer<Listed, T> sink) {
    this.bills = new Bills(site);
    this.now = site.clock().instant();
    this.external = external;
    this.prepare = prepare;
    this.sink = sink;
  }

  /**
   * Gives {@code sink} each selected job that has started, in sacct's order, with what {@code
   * prepare} made of it on one of several threads.
   */
  static <T> void read(
      Site site, List<String> selection, Function<Listed, T> prepare, BiConsumer<Listed, T> sink) {
    List<Field> fields = new ArrayList<>(Sacct.BRIEF);
    fields.addAll(DETAILS);
    if (!selection.contains("-X")) {
      fields.addAll(List.of(Field.CPU_TIME, Field.MAX_RSS));
    }
    Optional<Database> database =
        site.config().store().external().map(config -> new SingleConnection(config.reader()));
    try {
      JobStream<T> stream = new JobStream<>(site, database.map(ExternalTables::new), prepare, sink);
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
      batch.add(new Started(row, OptionalDouble.empty(), Js1.in(row.get(Field.COMMENT))));
    }
  }

  /** A job's steps follow its own row, and only they have a peak of memory. */
  private void addStep(SacctRow step) {
    OptionalDouble peak = SlurmAmount.bytes(step.get(Field.MAX_RSS), 1);
    if (takesSteps && peak.orElse(0) > batch.getLast().maxRss().orElse(0)) {
      Started job = batch.removeLast();
      batch.add(new Started(job.row(), peak, job.comment()));
    }
  }

  private void flush() {
    List<Started> jobs = external.map(this::lookUp).orElseGet(() -> List.copyOf(batch));
    batch.clear();
    decoding.add(
        CompletableFuture.supplyAsync(() -> jobs.stream().map(this::decode).toList(), decoders));
    deliver(2 * DECODERS);
  }

  private Decoded<T> decode(Started started) {
    JobDetails details = started.row().details(now, false);
    Listed job =
        Listed.of(
            details.withSlurmUsage(details.cpuSeconds(), started.maxRss()),
            details.job().running() ? Optional.empty() : started.comment(),
            bills);
    return new Decoded<>(job, prepare.apply(job));
  }

  /** Passes on the oldest batches, until at most {@code left} are under way. */
  private void deliver(int left) {
    while (decoding.size() > left) {
      decoding.removeFirst().join().forEach(one -> sink.accept(one.job(), one.prepared()));
    }
  }

  /** The batch, with the external database's summaries for the ended jobs that have none. */
  private List<Started> lookUp(ExternalTables tables) {
    Predicate<Started> lacking = job -> job.comment().isEmpty() && job.row().hasEnded();
    List<Row> rows =
        batch.stream()
            .filter(lacking)
            .map(Started::row)
            .map(row -> new Row(row.job(now, false), OptionalLong.empty(), row.state(), "", true))
            .toList();
    Iterator<Optional<Js1>> found =
        rows.isEmpty() ? Collections.emptyIterator() : tables.read(rows).iterator();
    return batch.stream()
        .map(job -> lacking.test(job) ? new Started(job.row(), job.maxRss(), found.next()) : job)
        .toList();
  }
}
