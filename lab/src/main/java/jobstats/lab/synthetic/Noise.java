package jobstats.lab.synthetic;

import java.util.SplittableRandom;

/** Random numbers that can be drawn in any order, so that no series has to be kept in memory. */
record Noise(long seed) {
  /** From 0 to 1, and always the same for one {@code key}. */
  double at(long key) {
    return new SplittableRandom(seed + key).nextDouble();
  }

  double between(double least, double most, long key) {
    return least + at(key) * (most - least);
  }

  int oneOf(long key, int... choices) {
    return choices[(int) (at(key) * choices.length)];
  }

  /** An unrelated source for the part called {@code name}. */
  Noise of(String name) {
    return new Noise(new SplittableRandom(seed + name.hashCode()).nextLong());
  }
}
