class Solution:
    def gameOfLife(self, board):
        old = [row[:] for row in board]
        for i, row in enumerate(board):
            for j, cell in enumerate(row):
                near = sum(sum(line[max(j - 1, 0) : j + 2]) for line in old[max(i - 1, 0) : i + 2])
                row[j] = int(near - cell == 3 or (cell == 1 and near == 3))
