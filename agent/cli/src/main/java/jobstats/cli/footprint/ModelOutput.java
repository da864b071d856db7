package jobstats.cli.footprint;

import static jobstats.cli.footprint.FootprintText.amount;
import static jobstats.cli.footprint.FootprintText.share;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.text.Figures;
import jobstats.energy.footprint.Attribute;
import jobstats.energy.footprint.Calculation;
import jobstats.energy.footprint.Model;

/** Prints a model's results. */
final class ModelOutput {
  private final Calculation calculation;
  private final Calculation.Impact impact;
  private final PrintStream out;

  ModelOutput(Calculation calculation, PrintStream out) {
    this.calculation = calculation;
    this.impact = calculation.impact();
    this.out = out;
  }

  void table() {
    Model model = calculation.model();
    double usage = impact.totalUsageKg();
    double fabrication = impact.totalFabricationKg();
    String span = Figures.count(impact.instances().length, "hour");
    out.println(span + " from " + model.start() + ", " + model.server().type().key() + "\n");
    out.println(
        FootprintText.table(
            List.of(
                List.of("Energy (kWh)", amount(impact.totalEnergyKwh()), ""),
                List.of("Usage (kg CO2e)", amount(usage), share(usage / (usage + fabrication))),
                List.of(
                    "Fabrication (kg CO2e)",
                    amount(fabrication),
                    share(fabrication / (usage + fabrication))),
                List.of("Total (kg CO2e)", amount(usage + fabrication), ""))));
    double jobHours =
        calculation.jobHoursByPattern().values().stream().mapToDouble(Double::doubleValue).sum();
    List<List<String>> patterns =
        new ArrayList<>(List.of(List.of("Usage pattern", "Job-hours", "Share")));
    for (Map.Entry<String, Double> pattern : calculation.jobHoursByPattern().entrySet()) {
      double hours = pattern.getValue();
      patterns.add(List.of(pattern.getKey(), amount(hours), share(hours / jobHours)));
    }
    out.println(FootprintText.table(patterns));
    List<List<String>> steps =
        new ArrayList<>(List.of(List.of("Step", "Of usage", "Of fabrication")));
    for (Calculation.StepShare step : calculation.stepShares()) {
      steps.add(List.of(step.step(), share(step.usage()), share(step.fabrication())));
    }
    out.println(FootprintText.table(steps));
    out.print(FootprintText.chart("Jobs at once", calculation.average()));
  }

  /** Streams one series at a time, as all of a large model's would not fit in memory. */
  void json() {
    SeriesWriter.printJson(out, this::writeFields);
  }

  private void writeFields(JsonGenerator json) throws IOException {
    json.writeStringField("start", calculation.model().start().toString());
    SeriesWriter.field(json, "energy_kwh", impact.totalEnergyKwh());
    SeriesWriter.field(json, "usage_kg", impact.totalUsageKg());
    SeriesWriter.field(json, "fabrication_kg", impact.totalFabricationKg());
    for (Map.Entry<String, double[]> series : servers().entrySet()) {
      SeriesWriter.field(json, "hourly_" + series.getKey(), series.getValue());
    }
    for (Attribute attribute : Attribute.values()) {
      Map<String, Supplier<double[]>> all = attribute.series(calculation);
      Supplier<double[]> whole = all.get(Attribute.WHOLE);
      if (whole != null) {
        SeriesWriter.field(json, attribute.key(), whole.get());
      } else {
        json.writeObjectFieldStart(attribute.key());
        for (Map.Entry<String, Supplier<double[]>> series : all.entrySet()) {
          SeriesWriter.field(json, series.getKey(), series.getValue().get());
        }
        json.writeEndObject();
      }
    }
  }

  /** One row for each hour, of the series that are over all patterns and steps. */
  void csv() {
    Map<String, double[]> columns = new LinkedHashMap<>();
    for (Attribute attribute : Attribute.values()) {
      Optional.ofNullable(attribute.series(calculation).get(Attribute.WHOLE))
          .ifPresent(series -> columns.put(attribute.key(), series.get()));
    }
    columns.putAll(servers());
    int hours = columns.values().stream().mapToInt(series -> series.length).max().orElse(0);
    SeriesWriter.printCsv(
        out,
        Stream.concat(Stream.of("time"), columns.keySet().stream()).toList(),
        csv -> {
          for (int hour = 0; hour < hours; hour++) {
            csv.text(calculation.model().start().plus(Duration.ofHours(hour)).toString());
            SeriesWriter.endRow(csv, columns.values(), hour);
          }
        });
  }

  private Map<String, double[]> servers() {
    Map<String, double[]> series = new LinkedHashMap<>();
    series.put("instances", impact.instances());
    series.put("energy_kwh", impact.energyKwh());
    series.put("usage_kg", impact.usageKg());
    series.put("fabrication_kg", impact.fabricationKg());
    return series;
  }
}
