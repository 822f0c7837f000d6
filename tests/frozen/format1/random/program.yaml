resources:
  pet:
    type: random:RandomPet
  password:
    type: random:Password
    properties: {length: 12, special: false, keepers: {pet_name: "${pet.id}"}}
  huge:
    type: random:Integer
    properties: {min: 9007199254740992, max: 9007199254740994, seed: a}
outputs: {pet: "${pet.id}", password: "${password.result}", huge: "${huge.result}"}
