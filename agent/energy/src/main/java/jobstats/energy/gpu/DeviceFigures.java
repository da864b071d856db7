package jobstats.energy.gpu;

import java.util.Optional;
import java.util.Set;
import jobstats.core.config.Decimal;

/** A model's figures for one GPU as Slurm counts them. The catalogue has those of a whole board. */
public final class DeviceFigures {
  /** The models with two devices on a board. Their TDP is already that of one. */
  private static final Set<String> TWO_ON_A_BOARD = Set.of("k80", "mi250x");

  private DeviceFigures() {}

  /** As {@link GpuKind#figure}. */
  public static String of(GpuKind kind, String key) {
    return kind.model()
        .flatMap(model -> halved(model, key))
        .map(Decimal::plain)
        .orElseGet(() -> kind.figure(key));
  }

  /** One device's memory; 0 if it is not known. */
  public static double gigabytes(GpuModel model) {
    return halved(model, "ram").orElse(model.ram().orElse(0));
  }

  /** Empty for a figure that is one device's already, or that the site has changed. */
  private static Optional<Double> halved(GpuModel model, String key) {
    return GpuCatalogue.builtIn()
        .byCwName(model.cwName())
        .filter(_ -> TWO_ON_A_BOARD.contains(model.cwName()) && !key.equals("tdp"))
        .map(builtIn -> builtIn.figures().get(key))
        .filter(board -> board.equals(model.figures().get(key)))
        .map(board -> board / 2);
  }
}
