package jobstats.web.bundle;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.fault.Printable;
import jobstats.core.json.Json;
import jobstats.core.text.FigureUnit;
import jobstats.energy.job.Basis;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Mark;

/**
 * What a bundle's energy rests on, for its report and for an upload alike.
 *
 * @param words as {@link EnergyBill#basisText} has them; empty if the bundle does not say
 */
public record EnergyBasis(String words) {
  public static final EnergyBasis UNSTATED = new EnergyBasis("");

  /** An eprofile file has neither estimates nor a word on what was not measured. */
  static final EnergyBasis PROFILE_ONLY = new EnergyBasis("measured, without any estimated part");

  /** From an estat file's {@code data}. Early releases wrote only each part's basis. */
  static EnergyBasis of(Json job) {
    Map<String, Json> parts = job.at("parts").members();
    Optional<String> stated = job.at("job_energy").at("basis").text();
    if (stated.isPresent() || parts.isEmpty()) {
      return new EnergyBasis(Printable.excerpt(stated.orElse(""), 400));
    }
    List<String> each =
        parts.values().stream().map(part -> part.at("basis").text().orElse("")).distinct().toList();
    boolean gpus = job.at("total").at("gpu").number().orElse(0) > 0;
    return new EnergyBasis(
        (each.size() == 1 ? Printable.excerpt(each.getFirst(), 40) : Basis.PARTLY_MEASURED.words())
            + (parts.containsKey("cpu") ? "" : ", without CPU")
            + (parts.containsKey("gpu") || !gpus ? "" : ", without GPU"));
  }

  public Mark mark() {
    if (words.contains(", without ")) {
      return Mark.LOWER_BOUND;
    }
    return words.isEmpty() || words.startsWith(Basis.MEASURED.words()) ? Mark.NONE : Mark.ESTIMATE;
  }

  public String energy(OptionalDouble kwh) {
    return Cell.of(kwh.orElse(Double.NaN), FigureUnit.KILOWATT_HOURS, mark()).forPage();
  }

  public String joules(OptionalDouble joules) {
    return energy(OptionalDouble.of(joules.orElse(Double.NaN) / 3.6e6));
  }

  public String carbon(OptionalDouble grams) {
    return Cell.of(grams.orElse(Double.NaN), FigureUnit.GRAMS, mark()).forPage();
  }
}
