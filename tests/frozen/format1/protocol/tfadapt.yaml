format: 1
name: lab
