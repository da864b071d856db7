package jobstats.energy.gpu;

import java.util.Set;
import jobstats.core.config.Decimal;

/** A model's figures for one GPU as Slurm counts them. The catalogue has those of a whole board. */
public final class DeviceFigures {
  /** The models with two devices on a board. Their TDP is already that of one. */
  private static final Set<String> TWO_ON_A_BOARD = Set.of("k80", "mi250x");

  private DeviceFigures() {}

  /** As {@link GpuKind#figure}. A figure that the site has changed stays as the site wrote it. */
  public static String of(GpuKind kind, String key) {
    return kind.model()
        .filter(model -> TWO_ON_A_BOARD.contains(model.cwName()) && !key.equals("tdp"))
        .flatMap(
            model ->
                GpuCatalogue.builtIn()
                    .byCwName(model.cwName())
                    .map(builtIn -> builtIn.figures().get(key))
                    .filter(board -> board.equals(model.figures().get(key))))
        .map(board -> Decimal.plain(board / 2))
        .orElseGet(() -> kind.figure(key));
  }
}
