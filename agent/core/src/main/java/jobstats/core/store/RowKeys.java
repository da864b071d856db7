package jobstats.core.store;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import jobstats.core.sql.Database;

/** Values of {@code job_db_inx}, which are not none, as a list in a statement. */
public record RowKeys(List<Long> keys) {
  /** MariaDB scans the whole table for a list that mixes signed and unsigned literals. */
  public String sql() {
    return String.join(",", Collections.nCopies(keys.size(), "CAST(? AS UNSIGNED)"));
  }

  public List<BigDecimal> parameters() {
    return keys.stream().map(Database::unsigned).toList();
  }
}
