package jobstats.core.slurm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jobstats.core.accounting.JobRecord;
import jobstats.core.fault.Failure;
import jobstats.core.process.Command;

/**
 * Shows the start of sacct's first row while sacct still waits for the rest.
 *
 * <p>sacct gets the jobs in one exchange with slurmdbd. It asks for the names of TRES and of QOS in
 * two more, each when it first has to print one. So those fields come last here, and sacct gets a
 * buffer so small that it writes the row's start before it asks. slurmdbd does no more work for
 * that. Where the buffer cannot be set, the preview merely comes with the whole row.
 */
record SacctPreview(SacctOutput output, Consumer<JobRecord> sink) {
  /** What sacct can print only after a further exchange. */
  private static final List<Field> LATE =
      List.of(Field.TRES, Field.REQUESTED_TRES, Field.USAGE_OUT, Field.USAGE, Field.QOS);

  /** What a preview does without. With their delimiters, they push it out of sacct's buffer. */
  private static final List<Field> FILLERS =
      List.of(
          Field.ELIGIBLE,
          Field.SYSTEM_COMMENT,
          Field.USER_COMMENT,
          Field.USER,
          Field.ACCOUNT,
          Field.PARTITION,
          Field.REQUESTED_CPUS,
          Field.EXIT_CODE,
          Field.LOW_EXIT_CODE,
          Field.FAILED_NODE,
          Field.CPU_TIME,
          Field.MAX_RSS);

  private static final int BUFFER_BYTES = 128;

  /** A row's start that is longer gets no preview. */
  private static final int MOST_BYTES = 1 << 20;

  /**
   * Where distributions keep the library of coreutils' stdbuf. The stdbuf in a user's PATH can be
   * of another glibc than sacct.
   */
  private static final List<String> LIBRARIES =
      Stream.of("libexec", "lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu")
          .map(place -> "/usr/" + place + "/coreutils/libstdbuf.so")
          .toList();

  /** The fields in the order that a preview needs. */
  static List<Field> ordered(List<Field> fields) {
    return fields.stream()
        .sorted(
            Comparator.comparingInt(
                field -> LATE.contains(field) ? 2 : FILLERS.contains(field) ? 1 : 0))
        .toList();
  }

  /** Runs the call of {@link #output}, and gives {@code reading} all that it prints. */
  void run(Command sacct, Command.Reading reading) {
    Command.Reading previewing = in -> reading.read(afterPreview(in));
    try {
      withSmallBuffer(sacct).run("", previewing);
    } catch (Command.Failed e) {
      // A sacct that brings its own, older glibc does not start with the library.
      if (!Failure.reason(e).contains("libstdbuf")) {
        throw e;
      }
      sacct.run("", previewing);
    }
  }

  /** As {@code stdbuf -o} runs a program. */
  private static Command withSmallBuffer(Command sacct) {
    Map<String, String> environment = new HashMap<>(sacct.environment());
    LIBRARIES.stream()
        .filter(library -> Files.isReadable(Path.of(library)))
        .findFirst()
        .ifPresent(
            library -> {
              environment.merge("LD_PRELOAD", library, (own, more) -> own + ":" + more);
              environment.put("_STDBUF_O", Integer.toString(BUFFER_BYTES));
            });
    return new Command(sacct.arguments(), environment, sacct.deadline());
  }

  /** Reads as far as the preview, and returns all of the output again. */
  private InputStream afterPreview(InputStream in) throws IOException {
    List<Field> early =
        output.fields().stream()
            .takeWhile(field -> !LATE.contains(field) && !FILLERS.contains(field))
            .toList();
    // A character for each byte.
    StringBuilder start = new StringBuilder();
    byte[] buffer = new byte[8192];
    int end = 0;
    int found = 0;
    for (int count;
        found < early.size() && start.length() < MOST_BYTES && (count = in.read(buffer)) >= 0; ) {
      start.append(new String(buffer, 0, count, ISO_8859_1));
      for (int at;
          found < early.size() && (at = start.indexOf(output.delimiter(), end)) >= 0;
          found++) {
        end = at + output.delimiter().length();
      }
    }
    byte[] bytes = start.toString().getBytes(ISO_8859_1);
    if (found == early.size()) {
      new SacctOutput(output.delimiter(), early)
          .read(
              new ByteArrayInputStream(bytes, 0, end),
              0,
              row -> {
                if (row.end() > 0) {
                  sink.accept(JobRecord.of(row));
                }
              });
    }
    return new SequenceInputStream(new ByteArrayInputStream(bytes), in);
  }
}
