import java.io.BufferedReader;
import java.io.FileReader;
import java.nio.file.Files;
import java.nio.file.Path;
import weka.classifiers.trees.J48;
import weka.core.Instances;
import weka.core.Utils;

/**
 * Runs Weka's J48 through its public interface, on many tables in one JVM.
 *
 * <p>Each line of the file named by the argument is: an ARFF file, a tab, the seconds to spend on repeated fits,
 * a tab, and J48's options. For each, it prints the best fit time, the tree, every training row's probabilities,
 * and a line "end".
 */
public class J48Runner {
    public static void main(String[] arguments) throws Exception {
        for (String job : Files.readAllLines(Path.of(arguments[0]))) {
            String[] fields = job.split("\t", -1);
            Instances table = new Instances(new BufferedReader(new FileReader(fields[0])));
            table.setClassIndex(table.numAttributes() - 1);
            double seconds = Double.parseDouble(fields[1]), spent = 0, best = Double.MAX_VALUE;
            J48 tree;
            do {
                tree = new J48();
                tree.setOptions(Utils.splitOptions(fields[2]));
                long start = System.nanoTime();
                tree.buildClassifier(table);
                double taken = (System.nanoTime() - start) / 1e9;
                best = Math.min(best, taken);
                spent += taken;
            } while (spent < seconds);
            StringBuilder report = new StringBuilder(best + "\n" + tree + "\nprobabilities\n");
            for (int row = 0; seconds == 0 && row < table.numInstances(); row++) {
                for (double probability : tree.distributionForInstance(table.instance(row))) {
                    report.append(probability).append(' ');
                }
            }
            System.out.println(report + "\nend");
        }
    }
}
