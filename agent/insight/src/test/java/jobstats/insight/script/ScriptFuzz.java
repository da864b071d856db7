package jobstats.insight.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;

/** Any script is refused, or is revised once and for all without a change to its commands. */
public final class ScriptFuzz {
  private static final List<Change> CHANGES =
      List.of(
          new Change(Option.TIME, Optional.of("01:00:00")),
          new Change(Option.EXCLUSIVE, Optional.empty()));

  private ScriptFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    BatchScript script =
        new BatchScript("#!/bin/sh\n" + new String(input, StandardCharsets.ISO_8859_1));
    String revised;
    try {
      assertThat(new Revision(script, List.of()).text()).isEqualTo(script.text());
      revised = new Revision(script, CHANGES).text();
    } catch (Failure _) {
      return;
    }
    assertThat(commands(revised)).isEqualTo(commands(script.text()));
  }

  private static List<String> commands(String script) {
    return Stream.of(script.split("\n", -1))
        .map(String::strip)
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .toList();
  }
}
