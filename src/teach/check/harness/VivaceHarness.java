// Runs the classes of solution.java on each line of boards.txt. See ../protocol.hpp.

import java.io.*;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;

class VivaceHarness {
    static final PrintStream channel = new PrintStream(
        new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16), false,
        StandardCharsets.UTF_8);

    static void say(String report) {
        channel.print("\n@vivace " + report.replace('\n', '\013') + "\n");
        channel.flush();
    }

    /** The error, and the innermost line of the solution that led to it. */
    static String describe(Throwable thrown) {
        while (thrown instanceof InvocationTargetException
               || thrown instanceof ExceptionInInitializerError) {
            thrown = thrown.getCause();
        }
        String text = thrown.toString().replace("java.lang.", "");
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if ("solution.java".equals(frame.getFileName())) {
                text += "\nsolution.java:" + frame.getLineNumber();
                break;
            }
        }
        return "error " + text;
    }

    /** In the class Solution, or else in any. */
    static Method findSolution() throws Exception {
        List<String> files = new ArrayList<>(Arrays.asList(new File(".").list()));
        Collections.sort(files);
        if (files.remove("Solution.class")) {
            files.add(0, "Solution.class");
        }
        for (String file : files) {
            if (!file.endsWith(".class")) {
                continue;
            }
            String name = file.substring(0, file.length() - ".class".length());
            ClassLoader loader = VivaceHarness.class.getClassLoader();
            for (Method method : Class.forName(name, false, loader).getDeclaredMethods()) {
                if (method.getName().replace("_", "").equalsIgnoreCase("gameOfLife")
                    && Arrays.equals(method.getParameterTypes(), new Class<?>[] {int[][].class})) {
                    method.setAccessible(true);
                    return method;
                }
            }
        }
        return null;
    }

    static int[][] parse(String line) {
        String[] rows = line.substring(2, line.length() - 1).split(",\\[");
        int[][] board = new int[rows.length][rows[0].length() / 2];
        for (int row = 0; row < board.length; row++) {
            for (int column = 0; column < board[row].length; column++) {
                board[row][column] = rows[row].charAt(2 * column) - '0';
            }
        }
        return board;
    }

    static String answer(Method solution, int[][] board) {
        try {
            Object self = null;
            if (!Modifier.isStatic(solution.getModifiers())) {
                Constructor<?> constructor = solution.getDeclaringClass().getDeclaredConstructor();
                constructor.setAccessible(true);
                self = constructor.newInstance();
            }
            Object returned = solution.invoke(self, (Object) board);
            return "board " + Arrays.deepToString(board) + "\t"
                + (returned instanceof int[][] ? Arrays.deepToString((int[][]) returned) : "");
        } catch (Throwable thrown) {
            return describe(thrown);
        }
    }

    public static void main(String[] arguments) throws Exception {
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        say("started");
        Method solution = findSolution();
        say(solution == null ? "unfit" : "ready");
        for (String line : Files.readAllLines(Paths.get("boards.txt"))) {
            say(answer(solution, parse(line)));
        }
    }
}
