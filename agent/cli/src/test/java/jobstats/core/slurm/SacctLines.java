package jobstats.core.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jobstats.core.accounting.JobRecord;
import jobstats.core.process.Command;

/** Lets this module's tests make jobs from sacct's own forms. */
public final class SacctLines {
  private SacctLines() {}

  public static JobRecord job(Map<String, String> texts, Instant now) {
    // An id comes first, as only there is a line break dropped.
    Map<Field, String> fields = new EnumMap<>(Map.of(Field.JOB_ID, ""));
    texts.forEach((field, text) -> fields.put(Field.valueOf(field), text));
    SacctOutput output = SacctOutput.of(List.copyOf(fields.keySet()));
    List<SacctRow> rows = new ArrayList<>();
    printing(String.join(output.delimiter(), fields.values()) + output.delimiter())
        .accept(in -> output.read(in, now.getEpochSecond(), rows::add));
    // Its memory is that of its one step.
    SacctRow row = rows.getFirst();
    return JobRecord.of(row.withSteps(row.step().counts()));
  }

  /** Stands for a call of sacct that prints this. */
  static Consumer<Command.Reading> printing(String text) {
    return reading -> {
      try {
        reading.read(new ByteArrayInputStream(text.getBytes(UTF_8)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }
}
