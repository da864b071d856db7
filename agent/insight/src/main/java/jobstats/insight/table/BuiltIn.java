package jobstats.insight.table;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import jobstats.core.fault.Failure;

/** A table that is part of the program. */
public final class BuiltIn {
  private BuiltIn() {}

  /** The rows under the header of the resource {@code name}, which has no quotes. */
  public static List<List<String>> rows(Class<?> owner, String name) {
    try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .skip(1)
          .map(line -> List.of(line.split(",", -1)))
          .toList();
    } catch (IOException e) {
      throw Failure.of("cannot read the built-in " + name, e);
    }
  }
}
