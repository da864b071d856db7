package jobstats.web.usage;

import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.insight.energy.EnergyBill;
import jobstats.insight.usage.Efficiency;
import jobstats.insight.usage.Share;

/** Sums over jobs. Each efficiency and each waste is over only the jobs for which it is known. */
public final class Totals {
  private static final double HOUR = 3600;

  private long jobs;
  private long measured;
  private long withEnergy;
  private long withCarbon;
  private boolean estimated;
  private double coreHours;
  private double gpuHours;
  private OptionalDouble kwh = OptionalDouble.empty();
  private double grams;
  private final Weighted cpu = new Weighted();
  private final Weighted memory = new Weighted();
  private final Weighted gpu = new Weighted();

  /** Shares, each counted by the hours that it stands for. */
  private static final class Weighted {
    private double hours;
    private double used;
    private double idle;

    void add(Optional<Share> share, double weight) {
      share.ifPresent(
          known -> {
            hours += weight;
            used += weight * known.percent();
            idle += weight * known.unusedFraction();
          });
    }

    OptionalDouble percent() {
      return hours > 0 ? OptionalDouble.of(used / hours) : OptionalDouble.empty();
    }

    OptionalDouble idleHours() {
      return hours > 0 ? OptionalDouble.of(idle) : OptionalDouble.empty();
    }
  }

  void add(Assessed job) {
    Efficiency efficiency = job.efficiency();
    jobs++;
    measured += efficiency.cpu().isPresent() ? 1 : 0;
    coreHours += efficiency.coreHours();
    gpuHours += efficiency.gpuHours();
    cpu.add(efficiency.cpu(), efficiency.coreHours());
    gpu.add(efficiency.gpu(), efficiency.gpuHours());
    memory.add(
        efficiency.memory(),
        efficiency.memory().map(Share::available).orElse(0.0) * job.job().seconds() / HOUR);
    EnergyBill bill = job.bill();
    if (bill.kwh().isPresent()) {
      withEnergy += bill.energy().missing(job.job()).isEmpty() ? 1 : 0;
      kwh = OptionalDouble.of(kwh.orElse(0) + bill.kwh().getAsDouble());
      estimated |= !bill.energy().basis().equals("measured");
      withCarbon += bill.grams().isPresent() ? 1 : 0;
      grams += bill.grams().orElse(0);
    }
  }

  public long jobs() {
    return jobs;
  }

  /** How many of the jobs have a summary. */
  public long measured() {
    return measured;
  }

  /** How many of the jobs have their whole energy in the sum. */
  public long withEnergy() {
    return withEnergy;
  }

  public long withCarbon() {
    return withCarbon;
  }

  /** Whether some of the energy is from a model. */
  public boolean estimated() {
    return estimated;
  }

  public double coreHours() {
    return coreHours;
  }

  public double gpuHours() {
    return gpuHours;
  }

  public OptionalDouble cpuPercent() {
    return cpu.percent();
  }

  public OptionalDouble memoryPercent() {
    return memory.percent();
  }

  public OptionalDouble gpuPercent() {
    return gpu.percent();
  }

  public OptionalDouble idleCoreHours() {
    return cpu.idleHours();
  }

  public OptionalDouble idleGpuHours() {
    return gpu.idleHours();
  }

  public OptionalDouble kwh() {
    return kwh;
  }

  public OptionalDouble grams() {
    return withCarbon > 0 ? OptionalDouble.of(grams) : OptionalDouble.empty();
  }
}
