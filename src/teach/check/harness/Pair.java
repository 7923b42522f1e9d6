// LeetCode's Java has this class of JavaFX's, which a JDK lacks.
package vivace;

public class Pair<K, V> extends java.util.AbstractMap.SimpleImmutableEntry<K, V> {
    public Pair(K key, V value) {
        super(key, value);
    }
}
