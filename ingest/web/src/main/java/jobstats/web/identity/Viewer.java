package jobstats.web.identity;

/** A user who has proved who they are. Every decision on who sees a job is made here. */
public record Viewer(User user, boolean manager) {
  public boolean maySeeJobsOf(long uid) {
    return manager || owns(uid);
  }

  public boolean maySeeEveryone() {
    return manager;
  }

  /** Only an owner changes anything. */
  public boolean owns(long uid) {
    return user.uid() == uid;
  }
}
