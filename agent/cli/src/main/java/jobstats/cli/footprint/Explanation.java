package jobstats.cli.footprint;

import static jobstats.cli.footprint.FootprintText.amount;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jobstats.cli.command.WrongUse;
import jobstats.core.config.Durations;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.energy.footprint.Attribute;
import jobstats.energy.footprint.Calculation;
import jobstats.energy.footprint.Model;

/** An attribute's formula, its inputs and its first values. */
final class Explanation {
  private static final int SHOWN = 10;
  private static final String SPREAD =
      "spread(x, d)[t] = x[t] + ... + x[t-n+1] + f * x[t-n], for d of n whole hours and a fraction"
          + " f";

  private Explanation() {}

  static Attribute attribute(String name) {
    List<String> keys = Arrays.stream(Attribute.values()).map(Attribute::key).toList();
    if (!keys.contains(name.toLowerCase(Locale.ROOT))) {
      throw new WrongUse(
          "there is no attribute " + Printable.quoted(name) + ". " + Spelling.hint(name, keys));
    }
    return Attribute.valueOf(name.toUpperCase(Locale.ROOT));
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
                amount(job.transferredBytes() / 1000) + " kB",
                "data_stored",
                amount(job.storedBytes() / 1000) + " kB"))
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
                  ? ", carbon_intensity " + amount(pattern.intensity()) + " g/kWh"
                  : ""));
      lines.add("    hourly_starts: " + first(pattern.hourlyStarts()));
      for (Model.Step step : pattern.steps()) {
        String name = Printable.of(step.name());
        String time = Durations.format(step.duration());
        lines.add("    " + name + ": duration " + time + ", calls " + amount(step.calls()));
      }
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
