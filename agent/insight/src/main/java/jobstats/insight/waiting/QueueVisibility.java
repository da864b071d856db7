package jobstats.insight.waiting;

/** What a reader may learn, where Slurm answers to someone who sees more than they do. */
public interface QueueVisibility {
  /** For a reader who asks Slurm in their own name, so that it has left out what is private. */
  QueueVisibility AS_ANSWERED =
      new QueueVisibility() {
        @Override
        public boolean everyone() {
          return true;
        }

        @Override
        public boolean user(long uid) {
          return true;
        }

        @Override
        public boolean account(String name) {
          return true;
        }
      };

  boolean everyone();

  /** Whether they see all jobs of this user. */
  boolean user(long uid);

  /** Whether they see all jobs of this account. */
  boolean account(String name);

  default boolean job(long uid, String account) {
    return user(uid) || account(account);
  }
}
