package jobstats.lab.metrics;

/** A way in which a metrics server fails. */
public enum Fault {
  /** Takes the query and never answers. */
  HANG(0, ""),
  TOO_MANY_SAMPLES(
      422,
      """
      {"status":"error","errorType":"execution","error":"query processing would load too many samples"}\
      """),
  TOO_MANY_REQUESTS(429, "too many outstanding requests"),
  SERVER_ERROR(
      500,
      """
      {"status":"error","errorType":"internal","error":"the disk is gone"}\
      """),
  BAD_GATEWAY(502, "<html><body><h1>Bad Gateway</h1></body></html>"),
  /** A proxy's sign-in page, with status 200. */
  HTML(200, "<!DOCTYPE html><html><body>Please sign in</body></html>"),
  /** Closes the connection in the middle of an answer. */
  CUT_OFF(
      200,
      """
      {"status":"success","data":{"resultType":"matrix","result":[{"metric":{"jobid":"1\
      """),
  /** A well-formed answer with a warning, as Thanos gives when one of its stores is down. */
  PARTIAL(
      200,
      """
      {"status":"success","data":{"resultType":"matrix","result":[]},"warnings":["a store is down"]}\
      """),
  /** JSON, but not a query's result. */
  NONSENSE(
      200,
      """
      {"status":"success","data":{"resultType":"matrix","result":[42]}}\
      """);

  final int status;
  final String body;

  Fault(int status, String body) {
    this.status = status;
    this.body = body;
  }
}
