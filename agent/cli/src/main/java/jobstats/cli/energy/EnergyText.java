package jobstats.cli.energy;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;
import jobstats.insight.energy.EnergyBill;
import jobstats.insight.usage.Figures;

/** A job's energy as lines of a label and a value. */
public final class EnergyText {
  private EnergyText() {}

  /** The total, its parts, each GPU's power, and carbon. */
  public static List<String> lines(EnergyBill bill) {
    List<String> lines = new ArrayList<>(List.of(line("Energy", bill.energyText())));
    bill.energy()
        .parts()
        .forEach(
            (name, part) ->
                lines.add(
                    line(
                        "  " + name.toUpperCase(Locale.ROOT),
                        EnergyBill.kwhText(part.kwh()) + " (" + part.basis() + ")")));
    bill.energy()
        .gpuWatts()
        .forEach(
            (node, gpus) ->
                gpus.forEach(
                    (gpu, watts) ->
                        lines.add(
                            "    "
                                + Printable.excerpt(node + " GPU " + gpu, 100)
                                + ": "
                                + Figures.fixed(watts, 2)
                                + " W on average")));
    lines.add(line("Carbon", bill.carbonText()));
    if (!bill.mix().isEmpty()) {
      lines.add(
          line(
              "Mix",
              bill.mix().entrySet().stream()
                  .filter(fuel -> fuel.getValue() >= 0.05)
                  .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                  .map(
                      fuel ->
                          Printable.excerpt(fuel.getKey(), 30)
                              + " "
                              + Figures.brief(fuel.getValue())
                              + "%")
                  .collect(Collectors.joining(", "))));
    }
    return lines;
  }

  static String line(String label, String value) {
    return label + ":" + " ".repeat(Math.max(1, 11 - label.length())) + value;
  }
}
