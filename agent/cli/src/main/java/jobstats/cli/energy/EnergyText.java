package jobstats.cli.energy;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import jobstats.core.fault.Printable;
import jobstats.core.text.Figures;
import jobstats.energy.carbon.Intensity;
import jobstats.energy.job.EnergyBill;
import jobstats.energy.job.JobEnergy;

/** A job's energy as lines of a label and a value. */
final class EnergyText {
  private EnergyText() {}

  /** The total, its parts, each GPU's power, and carbon. */
  static List<String> lines(EnergyBill bill) {
    List<String> lines = new ArrayList<>(List.of(line("Energy", bill.energyText())));
    JobEnergy energy = bill.energy();
    energy
        .parts()
        .forEach(
            (name, part) -> lines.add(line("  " + name.toUpperCase(Locale.ROOT), part.text())));
    for (Map.Entry<String, Map<String, Double>> node : energy.gpuWatts().entrySet()) {
      for (Map.Entry<String, Double> gpu : node.getValue().entrySet()) {
        String name = Printable.excerpt(node.getKey() + " GPU " + gpu.getKey(), 100);
        lines.add("    " + name + ": " + Figures.fixed(gpu.getValue(), 2) + " W on average");
      }
    }
    lines.add(line("Carbon", bill.carbonText()));
    StringJoiner mix = new StringJoiner(", ");
    for (Map.Entry<String, Double> fuel : Intensity.largestFirst(bill.mix())) {
      mix.add(Printable.excerpt(fuel.getKey(), 30) + " " + Figures.brief(fuel.getValue()) + "%");
    }
    if (!bill.mix().isEmpty()) {
      lines.add(line("Mix", mix.toString()));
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
