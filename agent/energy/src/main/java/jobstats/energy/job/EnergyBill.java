package jobstats.energy.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import jobstats.core.job.Job;
import jobstats.core.text.Figures;
import jobstats.energy.carbon.Intensity;
import jobstats.energy.gpu.GuessedRating;

/**
 * The energy and carbon of a job, or of several.
 *
 * @param missing which of {@code cpu} and {@code gpu} was there, but is not in the sum
 * @param guesses the ratings in the sum that their Gres types leave open
 * @param intensity the grid's, weighted by energy
 * @param grams of CO2 equivalent
 */
public record EnergyBill(
    JobEnergy energy,
    List<String> missing,
    List<GuessedRating> guesses,
    Optional<Intensity> intensity,
    OptionalDouble grams) {
  public static final EnergyBill UNKNOWN =
      new EnergyBill(
          new JobEnergy(Map.of(), 1, Map.of(), List.of()),
          List.of(),
          List.of(),
          Optional.empty(),
          OptionalDouble.empty());

  public static EnergyBill of(Job job, JobEnergy energy, Optional<Intensity> intensity) {
    List<String> missing =
        new ArrayList<>(job.allocation().usesGpu() ? List.of("cpu", "gpu") : List.of("cpu"));
    missing.removeIf(energy.parts()::containsKey);
    OptionalDouble kwh = energy.kwh();
    return new EnergyBill(
        energy,
        missing,
        List.of(),
        intensity,
        kwh.isPresent() && intensity.isPresent()
            ? OptionalDouble.of(intensity.get().grams(kwh.getAsDouble()))
            : OptionalDouble.empty());
  }

  EnergyBill guessing(List<GuessedRating> ratings) {
    return new EnergyBill(energy, missing, ratings, intensity, grams);
  }

  /** Whether its CPU energy is from RAPL, and so includes the idle cores of the job's nodes. */
  public boolean isFromRapl() {
    return energy.part("dram").isPresent()
        || energy.part("cpu").filter(part -> part.basis() != Basis.ESTIMATED).isPresent();
  }

  /** With PUE. */
  public OptionalDouble kwh() {
    return energy.kwh();
  }

  public Basis basis() {
    return energy.sum().basis();
  }

  /** Percent by fuel; empty if it is not known. */
  public Map<String, Double> mix() {
    return intensity.map(Intensity::mix).orElse(Map.of());
  }

  /** Such as {@code estimated, without GPU, with PUE 1.2}. */
  public String basisText() {
    return basis().words()
        + missing.stream()
            .map(name -> ", without " + name.toUpperCase(Locale.ROOT))
            .collect(Collectors.joining())
        + (energy.pue() == 1 ? "" : ", with PUE " + Figures.significant(energy.pue(), 5))
        + guesses.stream().map(guess -> "; " + guess.words()).collect(Collectors.joining());
  }

  /** Such as {@code 360 Wh (estimated)}. */
  public String energyText() {
    return kwh().isEmpty()
        ? "unknown"
        : Figures.energy(kwh().getAsDouble()) + " (" + basisText() + ")";
  }

  /** Such as {@code 72 g CO2e at 200 g/kWh}. */
  public String carbonText() {
    return grams.isEmpty()
        ? "unknown"
        : Figures.mass(grams.getAsDouble())
            + " CO2e at "
            + Figures.brief(intensity.orElseThrow().gramsPerKwh())
            + " g/kWh";
  }
}
