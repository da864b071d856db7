package jobstats.energy.job;

import jobstats.core.text.Figures;

/** The energy of one kind of device, before PUE. */
public record Part(double joules, Basis basis) {
  public double kwh() {
    return joules / 3.6e6;
  }

  /** Such as {@code 360 Wh (estimated)}. */
  public String text() {
    return Figures.energy(kwh()) + " (" + basis.words() + ")";
  }

  Part plus(Part other) {
    return new Part(joules + other.joules, basis.and(other.basis));
  }
}
