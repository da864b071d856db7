package jobstats.lab.synthetic;

/** A node. Each of its two exporters is scraped at its own fixed offset, in milliseconds. */
public record Host(String name, int phase, int gpuPhase) {
  public static Host named(String name) {
    Noise noise = new Noise(name.hashCode());
    return new Host(name, (int) (noise.at(0) * Signal.STEP), (int) (noise.at(1) * Signal.STEP));
  }
}
