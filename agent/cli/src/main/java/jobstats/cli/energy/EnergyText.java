package jobstats.cli.energy;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;
import jobstats.core.text.Figures;
import jobstats.insight.carbon.Intensity;
import jobstats.insight.energy.EnergyBill;

/** A job's energy as lines of a label and a value. */
final class EnergyText {
  private EnergyText() {}

  /** The total, its parts, each GPU's power, and carbon. */
  static List<String> lines(EnergyBill bill) {
    List<String> lines = new ArrayList<>(List.of(line("Energy", bill.energyText())));
    bill.energy()
        .parts()
        .forEach(
            (name, part) -> lines.add(line("  " + name.toUpperCase(Locale.ROOT), part.text())));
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
              Intensity.largestFirst(bill.mix())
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

  static String title(String label, String cluster, long seconds) {
    return "Job " + label + " on " + cluster + ", " + Figures.duration(seconds);
  }

  static String line(String label, String value) {
    return label + ":" + " ".repeat(Math.max(1, 11 - label.length())) + value;
  }
}
