import dev.proofload.Plan;
import dev.proofload.demo.Shop;
import dev.proofload.demo.Shopper;
import java.util.function.Supplier;

/** The launcher runs this after a build, to learn which classes to keep ready for a quick start. */
public class Rehearsal implements Supplier<Plan> {
  @Override
  public Plan get() {
    return Shopper.plan(Shop.start().url());
  }
}
