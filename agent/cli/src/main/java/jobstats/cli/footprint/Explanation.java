package jobstats.cli.footprint;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jobstats.cli.command.WrongUse;
import jobstats.core.config.Durations;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.insight.footprint.Attribute;
import jobstats.insight.footprint.Calculation;
import jobstats.insight.footprint.Model;

/** An attribute's formula, its inputs and its first values. */
final class Explanation {
  private static final int SHOWN = 10;
  private static final String SPREAD =
      "spread(x, d)[t] = x[t] + ... + x[t-n+1] + f * x[t-n], for d of n whole hours and a fraction"
          + " f";

  private Explanation() {}

  static Attribute attribute(String name) {
    return Arrays.stream(Attribute.values())
        .filter(attribute -> attribute.key().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new WrongUse(
                    "there is no attribute "
                        + Printable.quoted(name)
                        + ". "
                        + Spelling.hint(
                            name, Arrays.stream(Attribute.values()).map(Attribute::key).toList())));
  }

  static String of(Attribute attribute, Calculation calculation) {
    String formula = attribute.formula();
    List<String> lines =
        new ArrayList<>(
            List.of(
                attribute.key() + " (" + attribute.unit() + ")", "", "Formula", "  " + formula));
    if (formula.contains("spread(")) {
      lines.add("  " + SPREAD);
    }
    lines.addAll(List.of("", "Inputs"));
    Model.Request job = calculation.model().job();
    new TreeMap<>(
            Map.of(
                "request_duration",
                Durations.format(job.duration()),
                "data_transferred",
                FootprintText.amount(job.transferredBytes() / 1000) + " kB",
                "data_stored",
                FootprintText.amount(job.storedBytes() / 1000) + " kB"))
        .forEach(
            (input, value) -> {
              if (formula.contains(input)) {
                lines.add("  " + input + ": " + value);
              }
            });
    for (Model.UsagePattern pattern : calculation.model().patterns()) {
      lines.add(
          "  "
              + Printable.of(pattern.name())
              + (attribute.key().startsWith("usage")
                  ? ", carbon_intensity " + FootprintText.amount(pattern.intensity()) + " g/kWh"
                  : ""));
      lines.add("    hourly_starts: " + first(pattern.hourlyStarts()));
      pattern
          .steps()
          .forEach(
              step ->
                  lines.add(
                      "    "
                          + Printable.of(step.name())
                          + ": duration "
                          + Durations.format(step.duration())
                          + ", calls "
                          + FootprintText.amount(step.calls())));
    }
    lines.addAll(List.of("", "Result"));
    attribute
        .series(calculation)
        .forEach(
            (name, series) ->
                lines.add(
                    "  "
                        + (name.isEmpty() ? "" : Printable.of(name) + ": ")
                        + first(series.get())));
    return String.join("\n", lines) + "\n";
  }

  private static String first(double[] series) {
    return Arrays.stream(series)
            .limit(SHOWN)
            .mapToObj(FootprintText::amount)
            .collect(Collectors.joining(", "))
        + (series.length > SHOWN ? ", ... (" + series.length + " hours)" : "");
  }
}
