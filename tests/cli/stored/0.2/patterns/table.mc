[M2] (Vivace)
#T @RULE Spread
#T @TABLE
#T n_states:3
#T neighborhood:vonNeumann
#T symmetries:rotate4
#T var a={1,2}
#T 0,a,0,0,0,a
#R Spread
#G 1
1 0 0 0 1
2 0 0 0 1
3 0 0 0 2
4 0 0 0 3
1 1 0 1 1
1 0 2 2 2
2 0 0 5 6
1 0 0 2 0
2 0 0 8 0
3 0 0 7 9
4 0 0 10 0
1 1 0 0 0
1 0 2 0 0
2 12 13 0 0
3 14 0 0 0
4 15 0 0 0
5 4 11 0 16
